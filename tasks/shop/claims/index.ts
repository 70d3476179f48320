export { type ActionClaim, actionClaims } from './actions.ts';
export { type RefundClaim, refundClaims } from './refunds.ts';
