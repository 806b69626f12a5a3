executable('pixman-peer', 'pixman_peer.c', dependencies: [base, platform, pixman, stb])
