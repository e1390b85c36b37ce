# For a small model on a processor: few and short replies, and personas that queue for the server.
limits:
  requestsPerRound: 8
  tokensPerRound: 100000
  briefingChars: 8000
  replyTokens: 300
  personaSeconds: 7200
