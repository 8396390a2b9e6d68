async function copyMethods() {
  const text = document.getElementById("methods-text");
  const status = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(text.innerText);
    status.value = "Copied.";
  } catch {
    getSelection().selectAllChildren(text);
    status.value = "The browser would not copy the text, so it is selected for you to copy.";
  }
}

const accounts = new Accounts();
const figures = [...document.querySelectorAll("figure")].map(
  (root) => new Figure(root, (name) => accounts.titleOf(name)),
);
accounts.onChoice((handles) => {
  for (const figure of figures) figure.mark(handles);
});
for (const root of document.querySelectorAll(".table:not(#accounts *)")) new Table(root);
document.getElementById("copy").addEventListener("click", copyMethods);
