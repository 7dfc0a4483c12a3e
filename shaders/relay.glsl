// Older versions of lavapipe read each number of a uniform block once for every pixel of a
// fragment shader, lane by lane, which can take a third of its time. A flat input costs
// nothing. So a vertex shader defines RELAYS and sends on the numbers that are read most.
#ifdef RELAYS
#define RELAYED flat out
#else
#define RELAYED flat in
#endif
