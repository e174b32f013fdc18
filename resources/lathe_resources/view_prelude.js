// Runs before any script of an HTML view, in each of its frames.
(() => {
  // Chromium lets a page copy after any click, whatever its clipboard settings say.
  const execCommand = Function.prototype.call.bind(Document.prototype.execCommand);
  const lower = Function.prototype.call.bind(String.prototype.toLowerCase);
  Document.prototype.execCommand = function (command, ui, value) {
    const name = lower(`${command}`);
    return name !== "copy" && name !== "cut" && name !== "paste" && execCommand(this, name, ui, value);
  };

  // A sandboxed page throws on any use of storage, which would stop a game that keeps a high score.
  for (const name of ["localStorage", "sessionStorage"]) {
    const items = new Map();
    const value = {
      getItem: (key) => items.get(`${key}`) ?? null,
      setItem: (key, item) => void items.set(`${key}`, `${item}`),
      removeItem: (key) => void items.delete(`${key}`),
      clear: () => items.clear(),
    };
    Object.defineProperty(window, name, { value });
  }
})();
