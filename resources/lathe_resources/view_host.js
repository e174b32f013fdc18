// Runs before any script of an MCP Apps view. The view is a top-level page, so this stands in for its parent frame.
(() => {
  const log = console.info.bind(console);
  const stringify = JSON.stringify;
  const host = { postMessage: (message) => log(`lathe-message:${stringify(message)}`) };
  window.parent = host;
  Object.defineProperty(window, "latheDeliver", {
    value: (text) => {
      const event = new MessageEvent("message", { data: JSON.parse(text) });
      Object.defineProperty(event, "source", { value: host });
      window.dispatchEvent(event);
    },
  });
})();
