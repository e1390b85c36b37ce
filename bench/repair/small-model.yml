# For a small model on a processor: short replies, and personas that queue for the server.
limits:
  requestsPerRound: 20
  tokensPerRound: 100000
  briefingChars: 8000
  replyTokens: 400
  personaSeconds: 7200
