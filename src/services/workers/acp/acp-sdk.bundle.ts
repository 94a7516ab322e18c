export { client, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
