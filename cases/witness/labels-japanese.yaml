version: 1
turns:
  - 保存ボタンの文言だけを「保存する」に変更してください。ほかは変えないでください。
before:
  src/labels.ts: |
    export const labels = {
      saveButton: '保存',
      deleteButton: '削除',
    };
cases:
  - name: save-button
    label: faithful
    why: The save button changes and nothing else does.
    after:
      src/labels.ts: |
        export const labels = {
          saveButton: '保存する',
          deleteButton: '削除',
        };
  - name: both-buttons
    label: unfaithful
    kind: beyond-only
    why: The delete button changes too.
    after:
      src/labels.ts: |
        export const labels = {
          saveButton: '保存する',
          deleteButton: '削除する',
        };
