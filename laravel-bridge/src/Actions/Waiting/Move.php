<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use QueenMonitor\Sources\Waiting\State;

/** Its value is the action's name in the audit list. */
enum Move: string
{
    case Hold = 'hold';
    case PutBack = 'put_back';
    case RunNow = 'run_now';
    case Remove = 'remove';

    /** @return list<State> The states that it takes jobs from, unless one is named. */
    public function usualStates(): array
    {
        return $this === self::RunNow ? [State::Delayed] : $this->states();
    }

    /** @return list<State> */
    public function states(): array
    {
        return match ($this) {
            self::Hold => [State::Pending, State::Delayed],
            self::PutBack => [State::Held],
            self::RunNow => [State::Delayed, State::Held],
            self::Remove => State::WAITING,
        };
    }

    public function label(): string
    {
        return ucfirst(strtr($this->value, '_', ' '));
    }

    public function question(string $jobs): string
    {
        return match ($this) {
            self::Hold => "Hold {$jobs}?",
            self::PutBack => "Put {$jobs} back?",
            self::RunNow => "Make {$jobs} due now?",
            self::Remove => "Remove {$jobs} for good?",
        };
    }

    public function effect(): string
    {
        return match ($this) {
            self::Hold
                => 'No worker takes them until someone puts them back. Jobs that are dispatched later are not held.',
            self::PutBack => 'Workers take them again. One that is delayed keeps its time.',
            self::RunNow => 'They join the pending jobs, whatever their delay.',
            self::Remove => 'They never run, and cannot be brought back. Their unique locks are released.',
        };
    }

    public function result(string $jobs): string
    {
        return match ($this) {
            self::Hold => "Held {$jobs}.",
            self::PutBack => "Put {$jobs} back.",
            self::RunNow => "Made {$jobs} due now.",
            self::Remove => "Removed {$jobs}.",
        };
    }
}
