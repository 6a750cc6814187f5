"""The Inbox view: captures to clear, and the drafts of agents."""
