"""The child process of ``run_javascript``: one JSON request a line, and one reply."""

import json
import re
import sys
import time

import quickjs  # type: ignore[import-untyped]

MEMORY = 128 * 2**20

# Output is gathered in the engine, which cannot call back into Python while it has a time limit.
_PRELUDE = r"""
const __lathe = (() => {
  const LONGEST = 100000, { stringify } = JSON;
  let output = "", error = "";
  const plain = (_, it) =>
    typeof it === "bigint" ? String(it) : it instanceof Set || it instanceof Map ? [...it] : it;
  const text = (it) => {
    if (typeof it !== "object" || it instanceof Error || it instanceof RegExp) return String(it);
    try { return stringify(it, plain); } catch { return String(it); }
  };
  const log = (...items) => { if (output.length <= LONGEST) output += items.map(text).join(" ") + "\n"; };
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log };
  globalThis.print = log;
  return Object.freeze({
    run(code) {
      output = error = "";
      const fail = (it) => { error = text(it) || "Error"; };
      const show = (it) => { if (it !== undefined) log(it); };
      const parses = (source) => { try { new Function(source); return true; } catch { return false; } };
      try {
        let value;
        try {
          value = (0, eval)(code);
        } catch (it) {
          // A return or an await outside any function.
          const wrapped = `(async () => {${code}\n})()`;
          const misplaced = /return not in a function/.test(it?.message) || !parses(code);
          if (!(it instanceof SyntaxError && misplaced && parses(wrapped))) throw it;
          value = (0, eval)(wrapped);
        }
        value instanceof Promise ? value.then(show, fail) : show(value);
      } catch (it) { fail(it ?? "InternalError: out of memory"); }
    },
    reply: () => stringify({
      output: output.length > LONGEST ? output.slice(0, LONGEST) + "\n[The rest is left out.]" : output,
      error: error.slice(0, 2000),
    }),
  });
})();
"""
_TOKENS = re.compile(
    r"""//.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|[^`\\])*`
        | [({\[\]})] | (?<![\w$.])(?:let|const)(?=\s+[\w$]|\s*[{\[]) | (?<![\w$.])class\s+([\w$]+)""",
    re.VERBOSE,
)


def lasting(code: str) -> str:
    """With each outermost declaration as a ``var``, which outlives the call and which the next may declare again."""
    depth, in_class = 0, False

    def rewrite(token: re.Match[str]) -> str:
        nonlocal depth, in_class
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if depth == 0 and token[0] in ("let", "const"):
            return "var"
        if depth == 0 and token[1] and not code[: token.start()].rstrip().endswith(("=", "new")):
            in_class = True
            return f"var {token[1]} = {token[0]}"
        if depth == 0 and in_class and token[0] == "}":
            in_class = False
            return "};"
        return token[0]

    return _TOKENS.sub(rewrite, code)


def main() -> None:
    engine = _engine()
    for line in sys.stdin.buffer:
        request = json.loads(line)
        failure = _run(engine, request["code"], request["seconds"])
        engine.set_memory_limit(2 * MEMORY)  # room to reply, even if the script filled its share
        engine.set_time_limit(request["seconds"])
        reply = json.loads(engine.eval("__lathe.reply()"))
        if failure and _has_work_left(engine):  # it would hold up every later call
            engine = _engine()
            failure += " All variables are lost."
        print(json.dumps({**reply, "error": failure or reply["error"]}), flush=True)


def _engine() -> quickjs.Context:
    engine = quickjs.Context()
    engine.eval(_PRELUDE)
    return engine


def _has_work_left(engine: quickjs.Context) -> bool:
    engine.set_time_limit(0)
    try:
        return bool(engine.execute_pending_job())
    except quickjs.JSException:
        return True


def _run(engine: quickjs.Context, code: str, seconds: float) -> str:
    deadline = time.process_time() + seconds
    engine.set_memory_limit(MEMORY)
    engine.set_time_limit(seconds)
    try:
        engine.eval(f"__lathe.run({json.dumps(lasting(code))})")
        while (left := deadline - time.process_time()) > 0:
            engine.set_time_limit(left)
            if not engine.execute_pending_job():
                return ""
    except quickjs.JSException as error:
        if time.process_time() < deadline and "interrupted" not in str(error):
            return str(error).partition("\n")[0]
    return f"Timed out after {seconds:g} seconds."


if __name__ == "__main__":
    main()
