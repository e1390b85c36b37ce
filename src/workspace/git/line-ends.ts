export function withCrlf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
}

export function withLf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

export function isAllCrlf(bytes: Buffer): boolean {
  return bytes.includes("\r\n") && !bytes.includes(0) && withCrlf(bytes).length === bytes.length;
}
