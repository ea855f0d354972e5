import type { ExtensionAPI, ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { connect } from "../install/connect.ts";

/** A settle with no refusal allows the call, and an undecided one leaves it to pi's own dialog. */
type Order =
  | { do: "stop" }
  | { do: "prompt"; text: string }
  | { do: "settle"; request: string; refusal?: string; stop?: boolean }
  | { do: "undecided"; request: string };

const readOnly = ["read", "grep", "find", "ls"];
const nobodyToAsk = "AGENT_DIAL_APPROVE=1 asks for an approval, and no dial gave one";

export default function (pi: ExtensionAPI) {
  const gated = process.env.AGENT_DIAL_APPROVE === "1";
  let bridge: ReturnType<typeof connect> | undefined;
  let alive = false;
  let asking: { request: string; settle: (refusal?: string) => void } | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let requests = 0;
  const tell = (event: object) => bridge?.tell(event);

  function obey(order: Order, ctx: ExtensionContext) {
    if (order.do === "stop") ctx.abort();
    else if (order.do === "prompt") pi.sendUserMessage(order.text, { deliverAs: "followUp" });
    else if (order.do === "settle" && order.request !== asking?.request) tell({ ...order, type: "late" });
    else if (order.do === "settle") {
      asking?.settle(order.refusal);
      if (order.stop) ctx.abort();
    } else if (order.request === asking?.request && !ctx.hasUI) asking.settle(nobodyToAsk);
  }

  /** Races the dial against pi's dialog, and resolves to the reason for a refusal, if there is one. */
  async function ask(call: ToolCallEvent, ctx: ExtensionContext) {
    const request = String(++requests);
    const settled = new AbortController();
    const signal = AbortSignal.any(ctx.signal ? [settled.signal, ctx.signal] : [settled.signal]);
    if (signal.aborted) return "Stopped";
    const refusal = await new Promise<string | undefined>((settle) => {
      asking = { request, settle };
      signal.addEventListener("abort", () => settle("Stopped"));
      tell({ ...call, type: "ask", request });
      if (!ctx.hasUI) return alive || settle(nobodyToAsk);
      // pi shows the whole call above the dialog.
      const { command, path } = call.input as { command?: unknown; path?: unknown };
      ctx.ui.confirm(`Allow ${call.toolName}?`, JSON.stringify(command ?? path ?? call.input), { signal }).then(
        (allowed) => settle(allowed ? undefined : "Denied at the terminal"),
        () => settle(nobodyToAsk),
      );
    });
    asking = undefined;
    settled.abort();
    tell({ type: "settled", request });
    return refusal;
  }

  function measure(_: unknown, ctx: ExtensionContext) {
    tell({ type: "usage", model: ctx.model?.id, usage: ctx.getContextUsage() });
  }

  pi.on("session_start", (_, ctx) => {
    const gone = () => {
      alive = false;
      if (!hasUI) asking?.settle(nobodyToAsk);
    };
    const { cwd, hasUI } = ctx;
    alive = true;
    bridge = connect("pi", (order: Order) => obey(order, ctx), gone);
    tell({ type: "session", id: ctx.sessionManager.getSessionId(), name: pi.getSessionName(), cwd, hasUI, gated });
    measure(_, ctx);
  });
  pi.on("session_shutdown", () => bridge?.close());
  pi.on("session_info_changed", tell);
  pi.on("agent_start", tell);
  pi.on("message_start", ({ message }) => {
    if (message.role === "user") tell({ type: "prompt", message });
  });
  pi.on("agent_end", ({ type, messages }) => tell({ type, message: messages.findLast((m) => m.role === "assistant") }));
  pi.on("agent_settled", tell);
  pi.on("turn_end", measure);
  pi.on("model_select", measure);
  pi.on("session_compact", measure);
  // A dialog outside a turn is one that the person opened.
  pi.on("ui_prompt_start", (event, ctx) => void (asking || ctx.isIdle() || tell(event)));
  pi.on("ui_prompt_end", tell);
  pi.on("tool_call", async (call, ctx) => {
    tell(call);
    if (!gated || readOnly.includes(call.toolName)) return;
    // pi has room for one dialog, so calls that a script makes together ask in turn.
    const answer = queue.then(() => ask(call, ctx)).catch(() => nobodyToAsk);
    queue = answer;
    const reason = await answer;
    return reason ? { block: true, reason } : undefined;
  });
}
