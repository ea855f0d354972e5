import type { Child, EngineInterface, On } from "claude-code";

type Order = { do: "stop" } | { do: "prompt"; text: string };
type Payload = { hook_event_name: string; session_id?: string; [field: string]: unknown };

let bridge: Promise<Child | undefined> | undefined;
let session = "";
let turnId = "";
/** The tools that run, each as the background task that it may end up as. */
const running = new Set<Promise<string | undefined>>();
const asked = new Set<string>();
const stoppedTasks = new Set<string>();

const ignore = () => undefined;

async function open($: EngineInterface) {
  const env = await $.process.hookEnv();
  const { token } = await $.process.open({ argv: ["agent-dial", "bridge", "claude"], env });
  listen($, token)
    .catch(ignore)
    .then(() => {
      bridge = Promise.resolve(undefined);
      return $.env.set("AGENT_DIAL_MODULE", undefined);
    })
    .catch(ignore);
  return token;
}

async function listen($: EngineInterface, token: Child) {
  let unread = "";
  for (let piece = await $.process.read({ token }); !("exit" in piece); piece = await $.process.read({ token })) {
    if (piece.stream !== "stdout" || !("text" in piece)) continue;
    const lines = (unread + piece.text).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) obey($, JSON.parse(line)).catch(ignore);
  }
}

async function obey($: EngineInterface, order: Order) {
  if (order.do === "prompt") return $.prompt.submit({ text: order.text, asUser: true });
  const cutShort = [...running];
  await $.turn.abort({ turnId }).catch(ignore); // It fails when only subagents are at work.
  for (const agent of await $.agent.list()) {
    if (["pending", "running", "waiting"].includes(agent.status)) stopTask($, agent.id).catch(ignore);
  }
  // An abort only moves a command to the background.
  for (const run of cutShort) run.then((task) => (task ? stopTask($, task) : undefined)).catch(ignore);
}

/** Every call is denied until the aborted turn has wound down. */
async function stopTask($: EngineInterface, task_id: string) {
  stoppedTasks.add(task_id);
  for (let tries = 0; tries < 200; tries++) {
    if (!(await $.tool.call({ tool: "TaskStop", task_id })).deny) return;
    await $.clock.sleep(50);
  }
}

/** Passes on an event in the shape that a command hook would get it. The variable tells those hooks to stand back. */
async function tell($: EngineInterface, event: Payload) {
  bridge ??= open($).catch(ignore);
  const token = await bridge;
  if (!token) return;
  if (event.session_id && event.session_id !== session) {
    session = event.session_id;
    await $.env.set("AGENT_DIAL_MODULE", session);
  }
  await $.process.send({ token, text: `${JSON.stringify({ ...event, session_id: session })}\n` }).catch(ignore);
}

async function passOn<Event extends Payload, Result>(
  $: EngineInterface,
  e: Event,
  next: (e: Event) => Promise<Result>,
) {
  await tell($, e);
  return next(e);
}

export function register(on: On) {
  on("classic.SessionStart", passOn);
  on("classic.UserPromptSubmit", passOn);
  on("classic.PostToolUse", { tool_name: /^Web(Fetch|Search)$/ }, passOn);
  on("classic.Stop", passOn);
  on("classic.StopFailure", passOn);
  on("classic.Interrupt", passOn);
  on("classic.SessionEnd", passOn);

  // A reload starts here, with no SessionStart.
  on("session.start", async ($, e, next) => {
    await tell($, { hook_event_name: "SessionStart", session_id: await $.session.id() });
    return next(e);
  });

  on("turn.start", async ($, e, next) => {
    if (e.agentId) return next(e);
    turnId = e.turnId;
    const started = await next(e);
    // The report that a task was stopped starts a turn, in which the model would carry on.
    if (e.text.startsWith("<task-notification>") && stoppedTasks.delete(e.text.match(/<task-id>(.*?)</)?.[1] ?? "")) {
      await $.turn.abort({ turnId });
    }
    return started;
  });

  on("tool.check", async ($, e, next) => {
    const { tool: tool_name, input: tool_input, agentId: agent_id, tool_use_id } = e;
    if (!tool_use_id) return next(e);
    const told = tell($, { hook_event_name: "PreToolUse", tool_name, tool_input, agent_id, tool_use_id }).catch(ignore);
    const verdict = await next(e);
    if (verdict.decision === "ask") {
      asked.add(tool_use_id);
      await told; // The hook that asks looks for the call's id at the hub.
    }
    return verdict;
  });

  // A tool that starts was allowed, so its card closes. The web tools are left out, because a hook here would keep them
  // from moving to the background.
  on("tool.run", { tool: /^(?!Web(Fetch|Search)$)/ }, ($, e, next) => {
    const { tool_use_id } = e;
    if (asked.delete(tool_use_id)) tell($, { hook_event_name: "PostToolUse", tool_use_id }).catch(ignore);
    const run = next(e);
    const task = run.then((ran) => (ran.result as { backgroundTaskId?: string } | undefined)?.backgroundTaskId, ignore);
    running.add(task);
    return run.finally(() => running.delete(task));
  });
}
