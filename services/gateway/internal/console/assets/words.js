// The words that several views use.

import { translated } from '/assets/shared/i18n.js';

export const words = translated(
  {
    console: 'Operator console', overview: 'Overview', sales: 'Sales', import: 'Import', orders: 'Orders',
    refunds: 'Refunds due', blocks: 'Block list', log: 'Change log', audit: 'Audit', deadLetters: 'Dead letters',
    sale: 'Sale', order: 'Order', shopper: 'Shopper', shopperID: 'Shopper ID', saleID: 'Sale ID', goods: 'Goods', state: 'State', time: 'Time',
    details: 'Details', reason: 'Reason', newSale: 'New sale', edit: 'Edit', none: 'None', yes: 'Yes', no: 'No', actions: 'Actions',
  },
  {
    console: '运营控制台', overview: '概览', sales: '活动', import: '导入', orders: '订单',
    refunds: '待退款', blocks: '黑名单', log: '操作日志', audit: '对账', deadLetters: '死信',
    sale: '活动', order: '订单', shopper: '买家', shopperID: '买家 ID', saleID: '活动 ID', goods: '商品', state: '状态', time: '时间',
    details: '详情', reason: '原因', newSale: '新建活动', edit: '编辑', none: '无', yes: '是', no: '否', actions: '操作',
  },
);

/** A sale's fields, by their names in the API. */
export const fieldNames = translated(
  {
    sku: 'SKU', title: 'Title', description: 'Description', image_url: 'Picture address', attributes: 'Attributes',
    price: 'Sale price', list_price: 'List price', currency: 'Currency', stock: 'Stock', limit: 'Limit per shopper',
    starts_at: 'Starts', ends_at: 'Ends', hold_seconds: 'Time to confirm', pay_seconds: 'Time to pay', checkout: 'Checkout',
    draw_at: 'Draw', eligibility: 'Who may enter', challenge: 'Robot check',
  },
  {
    sku: '商品编码', title: '商品名称', description: '描述', image_url: '图片地址', attributes: '属性',
    price: '秒杀价', list_price: '原价', currency: '币种', stock: '库存', limit: '每人限购',
    starts_at: '开始时间', ends_at: '结束时间', hold_seconds: '确认时限', pay_seconds: '付款时限', checkout: '下单方式',
    draw_at: '抽签', eligibility: '参与资格', challenge: '人机验证',
  },
);

export const checkoutNames = translated(
  { confirm: 'The winner confirms an address', auto: 'Straight to the default address' },
  { confirm: '抢中后确认地址', auto: '直接使用默认地址' },
);

/** The states of sales, orders and payments, and what an import does with a row. */
export const stateNames = translated(
  {
    draft: 'Draft', scheduled: 'Scheduled', open: 'Open', sold_out: 'Sold out', paused: 'Paused', ended: 'Ended',
    held: 'Held', unpaid: 'Unpaid', paid: 'Paid', expired: 'Expired', cancelled: 'Cancelled', refund_due: 'Refund due',
    refunded: 'Refunded', applied: 'Applied', created: 'New', updated: 'Changed', unchanged: 'Unchanged',
  },
  {
    draft: '草稿', scheduled: '待开始', open: '进行中', sold_out: '已售罄', paused: '已暂停', ended: '已结束',
    held: '待确认', unpaid: '待付款', paid: '已付款', expired: '已过期', cancelled: '已取消', refund_due: '待退款',
    refunded: '已退款', applied: '已入账', created: '新增', updated: '更新', unchanged: '未变',
  },
);
