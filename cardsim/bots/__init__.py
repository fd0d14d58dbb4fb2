"""Users' own policies: loading them, telling them apart, and compiling them where that can be done."""
