// The import: choose a file, see how it is read, then take it in. Below it, the daily schedule's runs.

import { fill, h } from '/assets/shared/dom.js';
import { Problem } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { importSales, templateURL } from '../api.js';
import { Refusal } from '../parts/failure.js';
import { choice, field, form, select } from '../parts/form.js';
import { counts, mistakeTable, rowTable } from '../parts/import-tables.js';
import { card, heading, linkButton } from '../parts/page.js';
import { shop } from '../shop.js';
import { words } from '../words.js';
import { importRuns } from './import-runs.js';

/** @import { Child } from '/assets/shared/dom.js' */
/** @import { Import, View } from '../types.js' */

const text = translated(
  {
    intro: 'One row for each sale. Importing a file again changes only the rows that you have corrected.',
    xlsx: 'Excel template', csv: 'CSV template', file: 'File', fileHint: '.xlsx, .csv or text, up to 100,000 rows and 50 MB.',
    publish: 'Publish the sales', publishHint: 'Otherwise new sales are drafts.', options: 'More options',
    encoding: 'Text encoding', encodingHint: 'Empty for UTF-8. Type gbk for a CSV from Chinese Excel.',
    dateOrder: 'Dates such as 03/04/2031', orders: { '': 'Do not guess', dmy: 'Day first', mdy: 'Month first' },
    sheet: 'Sheet', sheetHint: 'Its name, in a workbook with several.',
    columns: 'Columns with other names', columnsHint: 'One a line, such as "sku=Item number".',
    check: 'Check the file', preview: 'Preview', nothingYet: 'Nothing is saved yet. Times are in', ignored: 'Columns that were ignored:',
    take: 'Import', takeAndPublish: 'Import and publish', done: 'Imported',
    mistakes: 'Mistakes in the file', nothing: 'Nothing was imported. Correct these, save the file and choose it again.',
    changed: 'The file has changed since you chose it. Choose it again.', tooLarge: 'The file is over the limit of 50 MB.',
  },
  {
    intro: '每行一个活动。重复导入同一文件，只会更新改动过的行。',
    xlsx: 'Excel 模板', csv: 'CSV 模板', file: '文件', fileHint: '支持 .xlsx、.csv 或文本，最多 100,000 行、50 MB。',
    publish: '同时发布活动', publishHint: '不勾选则新活动保存为草稿。', options: '更多选项',
    encoding: '文本编码', encodingHint: '留空为 UTF-8。中文版 Excel 保存的 CSV 请填 gbk。',
    dateOrder: '形如 03/04/2031 的日期', orders: { '': '不猜测', dmy: '日在前', mdy: '月在前' },
    sheet: '工作表', sheetHint: '工作簿有多个工作表时，填写其名称。',
    columns: '列名对应', columnsHint: '每行一项，例如“sku=货号”。',
    check: '检查文件', preview: '预览', nothingYet: '尚未保存任何内容。时区：', ignored: '已忽略的列：',
    take: '导入', takeAndPublish: '导入并发布', done: '导入完成',
    mistakes: '文件中的错误', nothing: '未导入任何内容。请更正并保存后，重新选择文件。',
    changed: '文件在选择之后被修改过，请重新选择。', tooLarge: '文件超过 50 MB 的上限。',
  },
);

const maxFileBytes = 50 << 20;

/** @type {View} */
export async function importView() {
  const result = h('div', { id: 'result', tabindex: -1 });
  const file = h('input', { type: 'file', id: 'file', required: true, accept: '.xlsx,.csv,.tsv,.txt' });
  let edits = 0;

  /** @param {Record<string, string>} values */
  const check = async (values) => {
    const asked = edits;
    const [content, options] = [await snapshot(file.files?.[0]), importOptions(values)];
    /** @param {Child} shown */
    const show = (shown) => {
      if (asked !== edits) return;
      fill(result, shown);
      result.focus();
    };
    const take = async () => show(await importSales(content, options).then(imported, mistakes));
    const dryRun = new URLSearchParams([...options, ['dry_run', 'true']]);
    show(await importSales(content, dryRun).then((answer) => preview(answer, options.has('publish'), take), mistakes));
  };
  const upload = form({ submit: text.check, send: check }, field(text.file, file, text.fileHint), optionFields());
  upload.id = 'upload';
  // A preview stands for one file with one set of options.
  upload.addEventListener('input', () => {
    edits++;
    fill(result);
  });

  return [
    heading(words.import, text.intro, linkButton(text.xlsx, templateURL('xlsx'), { download: true }), linkButton(text.csv, templateURL('csv'), { download: true })),
    card(null, upload),
    result,
    await importRuns(),
  ];
}

function optionFields() {
  return [
    choice(h('input', { type: 'checkbox', name: 'publish' }), text.publish, text.publishHint),
    h('details', {}, h('summary', {}, text.options), h('div', { class: 'fields' },
      field(text.encoding, h('input', { name: 'encoding', list: 'encodings' }), text.encodingHint),
      field(text.dateOrder, select('date_order', text.orders)),
      field(text.sheet, h('input', { name: 'sheet' }), text.sheetHint),
      field(text.columns, h('textarea', { name: 'columns', rows: 2 }), text.columnsHint))),
    h('datalist', { id: 'encodings' }, ['gbk', 'big5', 'shift_jis', 'windows-1252'].map((value) => h('option', { value }))),
  ];
}

/** @param {Record<string, string>} values */
function importOptions({ publish, encoding, date_order, sheet, columns }) {
  const given = [
    ...Object.entries({ publish: publish ? 'true' : '', encoding: encoding.trim(), date_order, sheet }),
    ...columns.split('\n').map((line) => ['column', line.trim()]),
  ];
  return new URLSearchParams(given.filter(([, value]) => value));
}

/**
 * Copies the file, so that what is imported is what was previewed.
 * @param {Blob} [file]
 */
async function snapshot(file = new Blob()) {
  if (file.size > maxFileBytes) throw new Refusal(text.tooLarge);
  return new Blob([await file.arrayBuffer().catch(() => Promise.reject(new Refusal(text.changed)))]);
}

/**
 * @param {Import} answer
 * @param {boolean} publish
 * @param {() => Promise<void>} send
 */
function preview(answer, publish, send) {
  const confirm = form({ submit: publish ? text.takeAndPublish : text.take, send });
  confirm.id = 'take';
  return card(text.preview,
    h('p', { class: 'notice info' }, h('strong', {}, counts(answer)), ` — ${text.nothingYet} ${shop.zone}`),
    answer.ignored_columns.length > 0 && h('p', { class: 'notice warn' }, `${text.ignored} ${answer.ignored_columns.join(', ')}`),
    confirm,
    rowTable(answer.items));
}

/** @param {Import} answer */
function imported(answer) {
  return card(text.done, h('p', { id: 'imported', class: 'notice good' }, h('strong', {}, counts(answer))), rowTable(answer.items));
}

/** @param {unknown} error */
function mistakes(error) {
  if (!(error instanceof Problem) || !error.body.errors?.length) throw error;
  return card(text.mistakes,
    h('p', { id: 'mistakes', class: 'notice bad', role: 'alert' }, h('strong', {}, text.nothing), h('small', {}, error.message)),
    mistakeTable(error.body.errors));
}
