"""The app in the browser. It keeps the files and the door, and leaves every rule and figure to `cardsim.api`."""
