// Written by `attic connect opencode`, which replaces any change to it.
// It hands OpenCode's events to `attic hook`, and the answers to the model.
import { execFile } from "node:child_process"
import { randomUUID } from "node:crypto"

const PROGRAM = "attic"

export const Attic = async ({ client, directory }) => {
  // With both the user's copy and the project's, only one speaks.
  const loaded = (globalThis.atticFolders ??= new Map())
  if ((loaded.get(directory) ?? import.meta.url) !== import.meta.url) return {}
  loaded.set(directory, import.meta.url)

  const parents = new Map()
  const briefed = new Set()
  const compacted = new Set()
  const lastMessages = new Map()

  const hook = (event, session, fields = {}) =>
    new Promise((resolve) => {
      const parent = parents.get(session)
      const who = parent ? { session_id: parent, agent_id: session } : { session_id: session }
      const words = ["hook", event, "--agent", "opencode"]
      const child = execFile(PROGRAM, words, { timeout: 30000, windowsHide: true }, (_, output) => {
        try {
          const answer = JSON.parse(output)
          resolve(answer.reason ?? answer.hookSpecificOutput.additionalContext)
        } catch {
          resolve("")
        }
      })
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ cwd: directory, ...who, ...fields }))
    })

  const briefing = async (session, agent) => {
    if (briefed.has(session)) return ""
    briefed.add(session)
    if (parents.has(session)) return hook("subagent-start", session, { agent_type: agent })
    return hook("session-start", session, { source: compacted.has(session) ? "compact" : "startup" })
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      lastMessages.set(sessionID, message)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      const said = [await briefing(sessionID, message.agent)]
      if (!parents.has(sessionID)) said.push(await hook("user-prompt", sessionID, { prompt }))
      const text = said.filter(Boolean).join("\n")
      const id = `prt_${randomUUID().replaceAll("-", "")}`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (typeof result?.output !== "string") return
      const call = { tool_name: tool, tool_input: args, tool_response: result.output }
      const said = [
        await briefing(sessionID, lastMessages.get(sessionID)?.agent),
        await hook("post-tool-use", sessionID, call),
      ]
      result.output = [result.output, ...said.filter(Boolean)].join("\n\n")
    },

    event: async ({ event: { type, properties } }) => {
      const session = properties?.sessionID
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID)
      } else if (type === "session.compacted") {
        briefed.delete(session)
        compacted.add(session)
      } else if (type === "session.error") {
        lastMessages.delete(session) // a turn that failed or was interrupted is not taken up again
      } else if (type === "session.idle" && lastMessages.has(session) && !parents.has(session)) {
        const { agent, model } = lastMessages.get(session)
        const text = await hook("stop", session)
        const body = { agent, model, parts: [{ type: "text", text }] }
        if (text) await client.session.promptAsync({ path: { id: session }, body }).catch(() => {})
      }
    },
  }
}
