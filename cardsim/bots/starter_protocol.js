// The rest speaks with cardsim, one JSON object a line. The standard output is for answers alone,
// so print your own notes with console.error.

let rules = {};

function answer(message) {
  if ("protocol" in message) {
    rules = message.rules;
    return { ready: true };
  }
  return "legal" in message ? { move: decide(message, rules) } : null;
}

let unfinishedLine = "";
process.stdin.setEncoding("utf8");
process.stdin.on("data", (text) => {
  const lines = (unfinishedLine + text).split("\n");
  unfinishedLine = lines.pop();
  for (const line of lines) {
    const reply = answer(JSON.parse(line));
    if (reply) process.stdout.write(JSON.stringify(reply) + "\n");
  }
});
