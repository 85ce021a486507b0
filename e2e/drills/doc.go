// Package drills breaks a running shop on purpose and checks that it keeps its promises. Each drill runs
// a process for every role on real servers, under load, and ends by comparing what shoppers were told
// with what is stored, selling the rest of the stock, and auditing.
//
// The product has no hooks for them: faults are signals, server commands, and a proxy on the wire.
// DRILLS=all adds the long drills, and DRILLS_SEED chooses the faults of the random one.
package drills
