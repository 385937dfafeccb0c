"""Deep Q-learning, on CartPole. Run it: python examples/textbook/dqn.py

A network estimates Q(s, a). It is fitted to one-step Bellman targets, on steps drawn from a replay
of the past. A frozen copy gives the targets, so that they do not move with every update.
"""

import copy
import random
from collections import deque

import gymnasium
import numpy as np
import torch
from torch import nn

GAMMA, LEARNING_RATE, BATCH_SIZE = 0.99, 1e-3, 64
REPLAY_SIZE, FIRST_UPDATE, TARGET_EVERY = 50_000, 500, 100
EPSILON_END, EPSILON_DECAY = 0.02, 2_000


def bellman_target(frozen, rewards, next_states, terminated, gamma):
    """y = r + γ max over a of Q′(s′, a), and only r where the game has truly ended.

    A game that is cut short by a time limit has not ended, so its future still counts.
    """
    with torch.no_grad():
        return rewards + gamma * frozen(next_states).max(dim=1).values * ~terminated


def loss_of(network, frozen, batch, gamma):
    states, actions, rewards, next_states, terminated = batch
    estimates = network(states).gather(1, actions[:, None])[:, 0]
    targets = bellman_target(frozen, rewards, next_states, terminated, gamma)
    return nn.functional.smooth_l1_loss(estimates, targets)


def choose(network, state, epsilon, actions):
    """ε-greedy: now and then any action, and otherwise the one with the highest Q."""
    if random.random() < epsilon:
        return random.randrange(actions)
    with torch.no_grad():
        return int(network(torch.as_tensor(state)).argmax())


def train(env, steps, seed=0):
    """Yields each episode's return."""
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # More only slow so small a network down.
    inputs, actions = env.observation_space.shape[0], int(env.action_space.n)
    layers = nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, actions)
    network = nn.Sequential(*layers)
    frozen, replay = copy.deepcopy(network), deque(maxlen=REPLAY_SIZE)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    state, total = env.reset(seed=seed)[0], 0.0

    for step in range(steps):
        epsilon = EPSILON_END + (1 - EPSILON_END) * np.exp(-step / EPSILON_DECAY)
        action = choose(network, state, epsilon, actions)
        next_state, reward, terminated, truncated, _ = env.step(action)
        replay.append((state, action, np.float32(reward), next_state, terminated))
        state, total = next_state, total + reward
        if terminated or truncated:
            yield total
            state, total = env.reset()[0], 0.0

        if step >= FIRST_UPDATE:
            columns = zip(*random.sample(replay, BATCH_SIZE), strict=True)
            batch = [torch.as_tensor(np.array(column)) for column in columns]
            optimiser.zero_grad()
            loss_of(network, frozen, batch, GAMMA).backward()
            optimiser.step()
        if step % TARGET_EVERY == 0:
            frozen.load_state_dict(network.state_dict())


def main(steps=15_000):
    returns = []
    for total in train(gymnasium.make("CartPole-v1"), steps):
        returns.append(total)
        if len(returns) % 20 == 0:
            print(f"Episode {len(returns)}: a mean return of {np.mean(returns[-20:]):.0f}")
    return returns


if __name__ == "__main__":
    main()
