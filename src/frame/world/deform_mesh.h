// Skinning and morphing.
#pragma once

#include "frame/world/pose.h"
#include "scene/model/player.h"

// Takes in its joints and weights, and notes whether they have made it stale.
void puppet_follow(struct puppet *puppet, struct pose pose);
// Brings a stale one's mesh up to date. `pool` may be NULL.
void puppet_deform(struct puppet *puppet, struct pool *pool);
