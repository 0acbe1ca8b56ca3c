// Shows how far the import of a staff list has come. Without this script the form is sent as any other.

/**
 * Reads the server's lines, "DONE / TOTAL" for each step, and gives the last: the address of the result.
 * @param {HTMLFormElement} form
 * @param {(line: string) => void} onStep
 * @returns {Promise<string>}
 */
async function importList(form, onStep) {
  const answer = await fetch(form.action, {method: "POST", body: new FormData(form), headers: {Accept: "text/plain"}});
  if (!answer.ok || !answer.body) throw new Error(`${form.action}: ${answer.status}`);
  const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (;;) {
    const {done, value} = await reader.read();
    if (done) throw new Error("the import has stopped");
    text += value;
    const line = text.split("\n").at(-2) ?? "";
    if (line.startsWith("/")) return line;
    if (line) onStep(line);
  }
}

/** @param {HTMLFormElement} form */
function followImport(form) {
  const button = form.querySelector("button");
  const bar = form.querySelector("progress");
  const status = bar?.parentElement;
  const count = bar?.nextElementSibling;
  if (!button || !bar || !status || !count) return;

  /** @param {string} line */
  const show = (line) => {
    const [done = 0, total = 1] = line.split(" / ").map(Number);
    bar.value = done / total;
    count.textContent = line;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    button.disabled = true;
    status.hidden = false;
    // Importing twice is harmless, and the plain way shows the cause of a failure.
    importList(form, show).then(
      (result) => location.replace(result),
      () => form.submit(),
    );
  });
}

for (const form of document.forms) {
  if ("import" in form.dataset) followImport(form);
}
