/** These agents are slow to start, so most of their tests run only when asked for. */
export const ALL_RUNNERS = process.env.PICKLE_ALL_RUNNERS === '1';
