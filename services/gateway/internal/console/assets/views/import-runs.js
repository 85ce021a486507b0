// What the daily schedule did with each file.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { listImportRuns } from '../api.js';
import { counts, mistakeTable } from '../parts/import-tables.js';
import { card, twoLines } from '../parts/page.js';
import { pagedTable } from '../parts/table.js';
import { showTime } from '../shop.js';
import { words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { ImportRun } from '../types.js' */

const text = translated(
  {
    title: 'Daily import', file: 'File', failed: 'Failed', done: 'Imported', mistakes: 'Show the mistakes',
    empty: 'No file has been taken from the import folder yet.',
  },
  { title: '每日导入', file: '文件', failed: '失败', done: '已导入', mistakes: '查看错误', empty: '尚未从导入文件夹读取过文件。' },
);

/** @type {Column<ImportRun>[]} */
const columns = [
  { name: text.file, cell: (run) => twoLines(h('strong', {}, run.file), showTime(run.at)) },
  { name: words.state, kind: 'short', cell: ({ problem }) => h('span', { class: `badge ${problem ? 'bad' : 'good'}` }, problem ? text.failed : text.done) },
  { name: words.details, cell: outcome },
];

export async function importRuns() {
  const runs = await pagedTable(columns, (cursor) => listImportRuns({ cursor, limit: 20 }), text.empty);
  runs.id = 'runs';
  return card(text.title, runs);
}

/** @param {ImportRun} run */
function outcome({ summary, problem }) {
  if (!problem) return summary && counts(summary);
  return [problem.detail, !!problem.errors?.length && h('details', {}, h('summary', {}, text.mistakes), mistakeTable(problem.errors))];
}
