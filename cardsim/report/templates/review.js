// Shows one step at a time. Without scripts the page lists them all.
const steps = [...document.querySelectorAll(".step")];
const byId = (id) => document.getElementById(id);
let current = 0;

function nextError() {
  const errors = steps.filter((step) => step.classList.contains("error"));
  return errors.find((step) => steps.indexOf(step) > current) ?? errors[0];
}

function show(index) {
  current = Math.min(Math.max(index, 0), steps.length - 1);
  steps.forEach((step, each) => (step.hidden = each !== current));
  byId("slider").value = current + 1;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current === steps.length - 1;
  byId("next-error").disabled = !nextError();
}

// The address holds the step, so that a reload and the browser's Back find it again.
function goTo(index) {
  show(index);
  history.replaceState(null, "", `#${steps[current].id}`);
}

function showLinked() {
  const index = steps.findIndex((step) => `#${step.id}` === location.hash);
  show(index);
  if (index >= 0) byId("game").scrollIntoView();
}

function showSecrets() {
  document.body.classList.toggle("shows-secrets", byId("show-secrets").checked);
}

byId("back").onclick = () => goTo(current - 1);
byId("forward").onclick = () => goTo(current + 1);
byId("next-error").onclick = () => goTo(steps.indexOf(nextError()));
byId("slider").oninput = (event) => goTo(event.target.value - 1);
byId("show-secrets").onchange = showSecrets;
// A link to the step that is shown already changes no address.
document.querySelectorAll("a").forEach((link) => (link.onclick = () => byId("game").scrollIntoView()));
document.onkeydown = (event) => {
  const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // The slider hears these keys itself, and with Alt they belong to the browser.
  if (stride && event.target !== byId("slider") && !event.altKey) goTo(current + stride);
};
window.onhashchange = showLinked;
// A browser may restore the controls after the script has run.
window.onpageshow = () => {
  show(current);
  showSecrets();
};

document.querySelector("nav").hidden = false;
showLinked();
