/** Sets what the plugin adds to a tool's result apart from that tool's own output. */
export const ADDED_TAG = 'readback_note';
