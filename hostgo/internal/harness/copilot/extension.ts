import { joinSession } from "@github/copilot-sdk/extension";
import { connect } from "../install/connect.ts";

// Without a handler no permission event arrives. This one leaves each request to the terminal and the dial.
const session = await joinSession({ onPermissionRequest: () => ({ kind: "no-result" }) });
const { permissions, ui } = session.rpc;

const actions = {
  permission: (params: object) => permissions.handlePendingPermissionRequest(params),
  elicitation: (params: object) => ui.handlePendingElicitation(params),
  user_input: (params: object) => ui.handlePendingUserInput(params),
  exit_plan_mode: (params: object) => ui.handlePendingExitPlanMode(params),
  abort: () => session.abort(),
  send: (params: object) => session.send(params),
};

type Order = { action: keyof typeof actions; params: { requestId?: string } };

const bridge = connect("copilot", async ({ action, params }: Order) => {
  const result = await actions[action](params);
  if (result?.success === false) bridge.tell({ type: "late", data: { requestId: params.requestId } });
});
bridge.tell({ type: "start", data: { sessionId: session.sessionId, cwd: process.cwd() } });

const wanted = [
  /^(user\.message|assistant\.(message|turn_start|usage|idle)|tool\.execution_start|subagent\.(started|completed|failed))$/,
  /^session\.(idle|error|usage_info|title_changed|mode_changed)$/,
  /^(permission|elicitation|user_input|exit_plan_mode|sampling|auto_mode_switch|session_limits_exhausted)\./,
];
session.on((event) => wanted.some((names) => names.test(event.type)) && bridge.tell(event));
