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

function showLinked(hash) {
  const index = steps.findIndex((step) => `#${step.id}` === hash);
  show(index);
  if (index >= 0) byId("game").scrollIntoView();
}

byId("back").onclick = () => show(current - 1);
byId("forward").onclick = () => show(current + 1);
byId("next-error").onclick = () => show(steps.indexOf(nextError()));
byId("slider").oninput = (event) => show(event.target.value - 1);
byId("show-secrets").onchange = (event) => document.body.classList.toggle("shows-secrets", event.target.checked);
document.querySelectorAll("a").forEach((link) => (link.onclick = () => showLinked(link.hash)));
document.onkeydown = (event) => {
  const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // The slider hears these keys itself, and with Alt they belong to the browser.
  if (stride && event.target !== byId("slider") && !event.altKey) show(current + stride);
};
window.onhashchange = () => showLinked(location.hash);

document.querySelector("nav").hidden = false;
showLinked(location.hash);
