import type { Child, EngineInterface, On, SessionState } from "claude-code";

type Order = { do: "stop" } | { do: "prompt"; text: string };
type Payload = { hook_event_name: string; session_id?: string; [field: string]: unknown };
/** A request for permission that may still wait. Its hook has the card until it returns. */
type Ask = { tool_name: string; tool_input: unknown; agent_id?: string; tool_use_id: string; returned?: true };
/** It also has each of the tool's arguments. */
type ToolRun = { tool: string; agentId?: string; [argument: string]: unknown };

/** In milliseconds: the least time between two activity lines, and between two readings of the context in a turn. */
const [activityGap, measureGap] = [400, 5000];
/** How long the session must wait before that is reported. A dialog that closes by itself is gone by then. */
const dialogDelay = 400;
/** A tool that ignores a stop for this long does not hold up the next turn. */
const stopTimeout = 10_000;

let bridge: Promise<Child | undefined> | undefined;
let session = "";
let turnId = "";
let state: SessionState = { status: "idle" };
let stopping = false;
let asksMade = 0;
let measuredAt = 0;
let shownAt = 0;
/** Set while an activity line is held back, with the latest one. */
let held: { event?: Payload } | undefined;
const asks = new Set<Ask>();
const subagents = new Set<string>();
/** The tools that run, each as the background task that it may end up as. */
const running = new Set<Promise<string | undefined>>();
const stoppedTasks = new Set<string>();

const ignore = () => undefined;
/** An activity line needs no more of a file's content. */
const startOnly = (_: string, value: unknown) => (typeof value === "string" ? value.slice(0, 8192) : value);

async function open($: EngineInterface) {
  const env = { ...(await $.process.hookEnv()), GOMAXPROCS: "1" };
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
    for (const line of lines) {
      const order: Order = JSON.parse(line);
      (order.do === "stop" ? stop($) : $.prompt.submit({ text: order.text, asUser: true })).catch(ignore);
    }
  }
}

/** Reports the stop only once the turn, its commands and its subagents have all ended. */
async function stop($: EngineInterface) {
  stopping = true;
  const cutShort = [...running];
  await $.turn.abort({ turnId }).catch(ignore); // It fails when only subagents are at work.
  const agents = (await $.agent.list().catch(() => [])).filter((a) => /pending|running|waiting/.test(a.status));
  // An abort only moves a command to the background.
  const tasks = [...agents.map(async (agent) => agent.id), ...cutShort];
  const ended = Promise.allSettled(tasks.map((task) => task.then((id) => (id ? stopTask($, id) : undefined))));
  await Promise.race([ended, $.clock.sleep(stopTimeout).catch(ignore)]);
  stopping = false;
  await tell($, { hook_event_name: "Interrupt" });
}

/** Every call is denied until the aborted turn has wound down. */
async function stopTask($: EngineInterface, task_id: string) {
  stoppedTasks.add(task_id);
  for (let tries = 0; tries < 200; tries++) {
    if (!(await $.tool.call({ tool: "TaskStop", task_id })).deny) return;
    await $.clock.sleep(50);
  }
}

/** Passes on an event in the shape that a command hook would get it. The variable turns those hooks off. */
async function tell($: EngineInterface, event: Payload, replacer?: typeof startOnly) {
  bridge ??= open($).catch(ignore);
  const token = await bridge;
  if (!token) return;
  if (event.session_id && event.session_id !== session) {
    session = event.session_id;
    await $.env.set("AGENT_DIAL_MODULE", session).catch(ignore);
  }
  await $.process
    .send({ token, text: `${JSON.stringify({ ...event, session_id: session }, replacer)}\n` })
    .catch(ignore);
}

async function passOn<Event extends Payload, Result>(
  $: EngineInterface,
  e: Event,
  next: (e: Event) => Promise<Result>,
) {
  if (held) held.event = undefined; // It would come after the end of its turn.
  if (!stopping || e.hook_event_name === "SessionEnd") await tell($, e);
  return next(e);
}

/** Each call of the engine costs the turn time, so of tools that follow each other quickly only the last is shown. */
async function showActivity($: EngineInterface, event: Payload) {
  if (held) {
    held.event = event;
    return;
  }
  held = { event };
  const sinceLast = Date.now() - shownAt;
  if (sinceLast >= 0 && sinceLast < activityGap) await $.clock.sleep(activityGap - sinceLast).catch(ignore);
  if (held.event) tell($, held.event, startOnly);
  [held, shownAt] = [undefined, Date.now()];
  if (shownAt - measuredAt > measureGap) measure($).catch(ignore);
}

async function measure($: EngineInterface, usage?: object) {
  measuredAt = Date.now();
  const { context, rateLimits } = (usage ?? (await $.session.usage())) as Payload;
  await tell($, { hook_event_name: "Measured", context, rateLimits });
}

async function announce($: EngineInterface) {
  const [session_id, model] = await Promise.all([$.session.id(), $.session.model()]);
  await tell($, { hook_event_name: "SessionStart", session_id, model });
}

function countSubagents($: EngineInterface) {
  tell($, { hook_event_name: "Measured", subagents: subagents.size });
}

function closeAsks($: EngineInterface, settled: (ask: Ask) => unknown) {
  for (const ask of [...asks].filter(settled)) {
    asks.delete(ask);
    tell($, { hook_event_name: "PostToolUse", tool_use_id: ask.tool_use_id });
  }
}

/** Reports what waits at the terminal with no hook to hold its card. */
async function reportWaits($: EngineInterface) {
  const before = state;
  await $.clock.sleep(dialogDelay);
  if (state !== before || state.status !== "waiting") return;
  for (const ask of asks) if (ask.returned) tell($, { ...ask, hook_event_name: "Waiting" }, startOnly);
  // Outside a turn, a dialog is one that the person opened, such as /config.
  const ownDialog = state.waitingFor === "dialog open" && !turnId;
  if (asks.size === 0 && !ownDialog) tell($, { hook_event_name: "Waiting", message: state.waitingFor });
}

/** A request has no id of its call. The input of the two tools that are dialogs changes with the answer. */
function isAbout(ask: Ask, run: ToolRun) {
  const sameInput = () =>
    Object.entries(ask.tool_input as object).every(([k, v]) => JSON.stringify(v) === JSON.stringify(run[k]));
  const isDialog = run.tool === "AskUserQuestion" || run.tool === "ExitPlanMode";
  return ask.tool_name === run.tool && ask.agent_id === run.agentId && (isDialog || sameInput());
}

export function register(on: On) {
  on("classic.SessionStart", passOn);
  on("classic.UserPromptSubmit", passOn);
  on("classic.Stop", passOn);
  on("classic.StopFailure", passOn);
  on("classic.Interrupt", passOn);
  on("classic.SessionEnd", passOn);

  // A reload starts here, with no SessionStart.
  on("session.start", async ($, e, next) => {
    const announced = announce($).catch(ignore);
    if (!session) await announced;
    return next(e);
  });

  on("session.measure", ($, e, next) => {
    measure($, e);
    return next(e);
  });

  on("state.set", { plugin: "engine", key: "mode" }, ($, e, next) => {
    tell($, { hook_event_name: "Measured", permission_mode: e.value });
    return next(e);
  });

  on("command.run", { command: ["rename", "name"] }, async ($, e, next) => {
    const result = await next(e);
    tell($, { hook_event_name: "Measured", session_title: e.args.trim() });
    return result;
  });

  on("session.state", ($, e, next) => {
    if (state.status === "waiting" && e.status !== "waiting") {
      closeAsks($, (ask) => ask.returned || !ask.agent_id); // A subagent's dialog is hidden until its hook returns.
      tell($, { hook_event_name: "ElicitationResult" });
    }
    state = e;
    if (e.status === "waiting") reportWaits($).catch(ignore);
    return next(e);
  });

  on("classic.PermissionRequest", async ($, e, next) => {
    const tagged = { ...e, tool_use_id: `${Date.now()}-${++asksMade}` }; // The hook that asks gives its card this tag.
    const ask: Ask = { ...tagged };
    asks.add(ask);
    if (held) held.event = undefined;
    const result = await next(tagged);
    ask.returned = true;
    if (result.decision) asks.delete(ask);
    else if (asks.has(ask)) reportWaits($).catch(ignore);
    return result;
  });

  on("turn.start", async ($, e, next) => {
    if (e.agentId) {
      subagents.add(e.agentId);
      countSubagents($);
      return next(e);
    }
    [turnId, measuredAt] = [e.turnId, Date.now()]; // The last turn ended with a reading.
    const started = await next(e);
    // The report that a task was stopped starts a turn, in which the model would carry on.
    if (e.text.startsWith("<task-notification>") && stoppedTasks.delete(e.text.match(/<task-id>(.*?)</)?.[1] ?? "")) {
      await $.turn.abort({ turnId });
    }
    return started;
  });

  on("turn.complete", ($, e, next) => {
    if (e.turnId === turnId) turnId = "";
    if (e.agentId && subagents.delete(e.agentId)) countSubagents($);
    closeAsks($, (ask) => ask.agent_id === e.agentId);
    return next(e);
  });

  // A hook at tool.run would keep the web tools from moving to the background.
  on("tool.check", { tool: ["WebFetch", "WebSearch"] }, ($, e, next) => {
    const { tool: tool_name, input: tool_input, agentId: agent_id } = e;
    if (e.tool_use_id) showActivity($, { hook_event_name: "PreToolUse", tool_name, tool_input, agent_id });
    return next(e);
  });

  on("classic.PostToolUse", { tool_name: ["WebFetch", "WebSearch"] }, ($, e, next) => {
    closeAsks($, (ask) => isAbout(ask, { ...(e.tool_input as object), tool: e.tool_name, agentId: e.agent_id }));
    return next(e);
  });

  // This is the only hook that every tool waits for. A tool that starts was allowed, so its card closes.
  on("tool.run", { tool: /^(?!Web(Fetch|Search)$)/ }, ($, e, next) => {
    if (stopping) return next(e);
    const allowed = [...asks].find((ask) => isAbout(ask, e));
    closeAsks($, (ask) => ask === allowed);
    showActivity($, { hook_event_name: "PreToolUse", tool_name: e.tool, tool_input: e, agent_id: e.agentId });
    const run = next(e);
    const task = run.then((ran) => (ran.result as { backgroundTaskId?: string } | undefined)?.backgroundTaskId, ignore);
    running.add(task);
    return run.finally(() => running.delete(task));
  });
}
