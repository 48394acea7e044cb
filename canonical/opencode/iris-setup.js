// Installed by iris-setup. It hands OpenCode's events to that program and applies the answers.
// The policy is in ../iris/iris.toml. `iris-setup doctor` fails if this file is edited.
import { spawnSync } from "node:child_process"
import { createHash, randomUUID } from "node:crypto"
import { homedir } from "node:os"
import { join } from "node:path"

const CONFIG_HOME = process.env.XDG_CONFIG_HOME || join(homedir(), ".config")
const BINARY = join(CONFIG_HOME, "opencode", "iris", "bin", "iris-setup")
// OpenCode itself would wait for ever.
const TIMEOUT_MS = 30_000

const MOST_CLEAN = 50_000
const FIX = "Ask the person to run, in a terminal: iris-setup doctor --fix --host opencode"

const withheld = (error) =>
  `[Withheld: iris-setup could not check this for secrets (${error.message}). ${FIX}]`

// Each text of a request, and each call's arguments: where it is kept, and whose it is.
function* passagesOf(messages) {
  for (const { info, parts } of messages) {
    for (const part of parts) {
      if (part.type === "text" && info.role === "user") {
        yield { holder: part, key: "text", source: part.synthetic ? "tool" : "person" }
      } else if (part.type === "text") {
        // It has been given the person's own data in the place of its masks.
        yield { holder: part, key: "text", source: "system" }
      } else if (part.type === "tool") {
        // What OpenCode has stored stays as it is.
        const state = (part.state = { ...part.state, metadata: { ...part.state.metadata } })
        yield { holder: state, key: "input", source: "arguments", id: part.callID }
        yield { holder: state, key: "output", source: "tool" }
        yield { holder: state, key: "error", source: "tool" }
        // The model is shown what an interrupted command had printed.
        if (state.status !== "completed") yield { holder: state.metadata, key: "output", source: "tool" }
      }
    }
  }
}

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
  // Digests of the passages that needed no mask.
  const clean = new Set()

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

  // Throws unless the payload has been checked for secrets.
  function guard(hook, payload) {
    const answer = ask(hook, payload)
    if (answer.refuse) throw new Error(answer.refuse)
    return answer
  }

  // Masks passages of a request in place, or withholds them.
  function mask(session, found) {
    const fresh = []
    for (const { holder, key, source, id } of found) {
      const passage = { source, id, content: holder[key] }
      const digest = createHash("sha256").update(session + JSON.stringify(passage)).digest("base64")
      if (passage.content && !clean.has(digest)) fresh.push({ holder, key, passage, digest })
    }
    if (fresh.length === 0) return
    if (clean.size > MOST_CLEAN) clean.clear()
    try {
      const passages = fresh.map(({ passage }) => passage)
      const { replace = passages } = guard("messages.transform", { ...caller(session), passages })
      fresh.forEach(({ holder, key, passage, digest }, index) => {
        if (JSON.stringify(replace[index].content) === JSON.stringify(passage.content)) clean.add(digest)
        else holder[key] = replace[index].content
      })
    } catch (error) {
      for (const { holder, key } of fresh) holder[key] = key === "input" ? { note: withheld(error) } : withheld(error)
    }
  }

  // For a hook whose failure lets no secret through.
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
        answer = { refuse: `Tools are blocked, because the iris-setup gate did not answer (${error.message}). ${FIX}` }
      }
      if (answer.refuse) throw new Error(answer.refuse)
      // OpenCode would not see a new object.
      Object.assign(args, answer.replace)
    },

    // An OpenCode that the agent starts must not pass for the person's.
    "shell.env": async (_, { env }) => {
      env.IRIS_SETUP_IN_SHELL = "1"
    },

    "tool.execute.after": async (tool, result) => {
      const response = { output: result.output, content: result.content }
      const payload = { ...toolCall(tool, tool.args), tool_response: response }
      let replace
      try {
        replace = guard("tool.execute.after", payload).replace
      } catch (error) {
        replace = { output: withheld(error) }
      }
      // An MCP server's blocks that were checked as one text, or not at all.
      if (replace && result.content && !replace.content) replace = { content: [{ type: "text", text: replace.output }] }
      Object.assign(result, replace)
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

    "experimental.text.complete": async ({ sessionID }, answer) => {
      if (!answer.text.includes("IRIS-MASKED")) return
      answer.text = inform("text.complete", { ...caller(sessionID), delta: answer.text }).replace ?? answer.text
    },

    // Every request passes these two, whatever has got past the hooks above.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      if (messages.length > 0) mask(messages[0].info.sessionID, passagesOf(messages))
    },

    "experimental.chat.system.transform": async ({ sessionID = "" }, { system }) => {
      mask(sessionID, system.map((_, key) => ({ holder: system, key, source: "system" })))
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
