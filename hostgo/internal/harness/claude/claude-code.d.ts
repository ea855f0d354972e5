/** The part of Claude Code's module interface that module.ts uses, as of 2.1.358. */
declare module "claude-code" {
  export type Child = { readonly child: unique symbol };

  export type SessionState = { status: "busy" | "waiting" | "idle"; waitingFor?: string };

  export type EngineInterface = {
    agent: { list(): Promise<{ id: string; status: string }[]> };
    clock: { sleep(ms: number): Promise<void> };
    env: { set(name: string, value: string | undefined): Promise<unknown> };
    process: {
      hookEnv(): Promise<Record<string, string>>;
      open(request: { argv: string[]; env: Record<string, string> }): Promise<{ token: Child }>;
      read(request: { token: Child }): Promise<{ stream: "stdout" | "stderr"; text: string } | { exit: unknown }>;
      send(request: { token: Child; text: string }): Promise<void>;
    };
    prompt: { submit(prompt: { text: string; asUser: boolean }): Promise<unknown> };
    session: { id(): Promise<string>; model(): Promise<string>; usage(): Promise<object> };
    tool: { call(call: { tool: "TaskStop"; task_id: string }): Promise<{ deny?: string }> };
    turn: { abort(turn: { turnId: string }): Promise<void> };
  };

  type ToolHookInput = { tool_name: string; tool_input: unknown; agent_id?: string };
  type Events = Record<`classic.${string}`, { hook_event_name: string; session_id: string }> & {
    "classic.PermissionRequest": ToolHookInput;
    "classic.PostToolUse": ToolHookInput;
    "command.run": { args: string };
    "session.start": object;
    "session.measure": object;
    "session.state": SessionState;
    "state.set": { value: unknown };
    "turn.complete": { turnId: string; agentId?: string };
    "turn.start": { turnId: string; text: string; agentId?: string };
    "tool.check": { tool: string; input: unknown; tool_use_id?: string; agentId?: string };
    "tool.run": { tool: string; agentId?: string };
  };
  type Result = { result?: unknown; decision?: unknown };

  type Hook<Event> = ($: EngineInterface, event: Event, next: (event: Event) => Promise<Result>) => Promise<Result>;

  export type On = {
    <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): void;
    <Name extends keyof Events>(
      name: Name,
      matcher: Record<string, RegExp | string | string[]>,
      hook: Hook<Events[Name]>,
    ): void;
  };
}
