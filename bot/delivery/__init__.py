"""From an event to a sent message: routing, the outbox and sending."""
