export { openWorkOf, receiptOf } from '../tasks/receipt.ts';
