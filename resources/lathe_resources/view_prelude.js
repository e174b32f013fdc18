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

  // Tells the window how tall the content is. The root element will not do: it can fill whatever room it is given.
  if (window !== top) return;
  const log = console.info.bind(console);
  let last = null;
  const measure = () => {
    if (!document.body || !innerHeight) return;
    const range = document.createRange();
    range.selectNodeContents(document.body);
    const box = range.getBoundingClientRect();
    const style = getComputedStyle(document.body);
    const edge = parseFloat(style.marginBottom) + parseFloat(style.paddingBottom) + parseFloat(style.borderBottomWidth);
    const root = document.scrollingElement ?? document.documentElement;
    const lastMargin = document.body.lastElementChild && getComputedStyle(document.body.lastElementChild).marginBottom;
    const bottom = box.bottom + scrollY - Math.min(box.top + scrollY, 0) + edge + (parseFloat(lastMargin) || 0);
    const bar = innerHeight - Math.min(root.clientHeight, innerHeight);
    const overflow = root.scrollHeight > innerHeight ? root.scrollHeight : 0;
    const height = Math.ceil(Math.max(box.height ? bottom : 0, overflow) + bar);
    if (!height) return;
    const now = `lathe-size:${height} ${innerHeight} ${innerWidth}`;
    if (now !== last) log(now);
    last = now;
  };
  addEventListener("load", measure);
  setInterval(measure, 250);
})();
