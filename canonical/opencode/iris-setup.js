// Installed by iris-setup. It hands OpenCode's events to that program and applies the answers.
// The policy is in ../iris/iris.toml. `iris-setup doctor` fails if this file is edited.
import { spawnSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { homedir } from "node:os"
import { join } from "node:path"

const CONFIG_HOME = process.env.XDG_CONFIG_HOME || join(homedir(), ".config")
const BINARY = join(CONFIG_HOME, "opencode", "iris", "bin", "iris-setup")
// OpenCode itself would wait for ever.
const TIMEOUT_MS = 30_000

// Throws unless the program gives an answer.
function call(hook, payload) {
  const { error, status, stdout } = spawnSync(BINARY, ["hook", "opencode", hook], {
    input: JSON.stringify(payload),
    encoding: "utf8",
    timeout: TIMEOUT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 256 << 20,
  })
  if (error) throw error
  const answer = JSON.parse(stdout)
  if (status !== 0 && !answer.refuse) throw new Error(`exit status ${status}`)
  return answer
}

// OpenCode drops a plugin, without a word, if it exports anything but functions.
export const IrisSetup = async ({ directory, client }) => {
  const parents = new Map()
  const started = new Set()

  // A subagent has a session of its own, and belongs to the conversation that began it.
  function caller(session) {
    let top = session
    while (parents.has(top)) top = parents.get(top)
    return { session_id: top, agent_id: top === session ? undefined : session, cwd: directory }
  }

  function toolCall({ sessionID, tool, callID }, args) {
    return { ...caller(sessionID), tool_name: tool, tool_use_id: callID, tool_input: args }
  }

  function ask(hook, payload) {
    const answer = call(hook, payload)
    if (answer.notice) {
      const body = { title: "iris-setup", message: answer.notice, variant: "warning" }
      // Without a terminal there is nobody to tell.
      Promise.resolve()
        .then(() => client.tui.showToast({ body }))
        .catch(() => {})
    }
    return answer
  }

  // Only the gate may stop the agent, and it does so for as long as the program is broken.
  function inform(hook, payload) {
    try {
      return ask(hook, payload)
    } catch {
      return {}
    }
  }

  return {
    "tool.execute.before": async (tool, { args }) => {
      let answer
      try {
        answer = ask("tool.execute.before", toolCall(tool, args))
      } catch (error) {
        answer = {
          refuse:
            `Tools are blocked, because the iris-setup gate did not answer (${error.message}). ` +
            "Ask the person to run, in a terminal: iris-setup doctor --fix --host opencode",
        }
      }
      if (answer.refuse) throw new Error(answer.refuse)
      // OpenCode would not see a new object.
      Object.assign(args, answer.replace)
    },

    "tool.execute.after": async (tool, result) => {
      const response = { output: result.output, content: result.content }
      const payload = { ...toolCall(tool, tool.args), tool_response: response }
      const answer = inform("tool.execute.after", payload)
      Object.assign(result, answer.replace)
      if (tool.tool === "task") {
        inform("subagent.stop", {
          ...caller(tool.sessionID),
          agent_id: result.metadata?.sessionId,
          prompt: tool.args.prompt,
          last_assistant_message: result.output,
        })
      }
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const answers = []
      if (!started.has(sessionID) && !parents.has(sessionID)) {
        started.add(sessionID)
        answers.push(inform("session.start", caller(sessionID)))
      }
      const texts = parts.filter((part) => part.type === "text")
      const payload = { ...caller(sessionID), parts: texts.map((part) => part.text) }
      const answer = inform("chat.message", payload)
      answer.replace?.forEach((text, index) => (texts[index].text = text))
      for (const { context } of [...answers, answer].filter(({ context }) => context)) {
        const place = { id: `prt_${randomUUID()}`, sessionID, messageID: message.id }
        parts.push({ ...place, type: "text", text: context, synthetic: true })
      }
    },

    // OpenCode keeps a call with the values that the gate put back, and would show the model those.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const tools = messages.flatMap(({ parts }) => parts).filter((part) => part.type === "tool")
      if (tools.length === 0) return
      const calls = tools.map(({ state: { input, error } }) => ({ input, error }))
      const { replace } = inform("messages.transform", { ...caller(tools[0].sessionID), calls })
      if (!replace) return
      for (const part of tools) {
        const [input, error] = replace.splice(0, 2)
        part.state = { ...part.state, input: input.content, error: error.content ?? undefined }
      }
    },

    event: async ({ event: { type, properties } }) => {
      if (["session.created", "session.updated"].includes(type) && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID)
      } else if (type === "session.idle" && !parents.has(properties.sessionID)) {
        inform("session.idle", caller(properties.sessionID))
      }
    },
  }
}
