export { loadClientConnectConfig } from '@temporalio/envconfig';
