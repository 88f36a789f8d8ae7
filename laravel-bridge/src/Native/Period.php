<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\Range;

/** The time that a report is asked for: a window that ends now, or any range. */
final readonly class Period
{
    /** @param string $window With a range, the shortest one that reaches back to its start. */
    private function __construct(
        public string $window,
        public ?Range $range = null,
    ) {}

    /** @param string $window One of `Times::WINDOWS`. */
    public static function last(string $window = '1h'): self
    {
        return new self($window);
    }

    /**
     * Null if neither end was typed.
     *
     * @throws Unavailable of the kind `invalid` if the range is unknown, or nothing of that time is on record
     */
    public static function typed(Reports $reports, ?string $since, ?string $until): ?self
    {
        [$since, $until] = [Str::trim($since ?? ''), Str::trim($until ?? '')];
        if ($since === '' && $until === '') {
            return null;
        }
        $range = $reports->recordedRange($since, $until);
        $age = Carbon::now()->getTimestamp() - (int) $range->since;
        $reaching = array_filter(Times::WINDOWS, static fn(int $seconds): bool => $seconds >= $age);

        return new self(array_key_first($reaching) ?? '30d', $range);
    }

    /** @return array{window: string, since: ?int, until: ?int} For a request. */
    public function arguments(): array
    {
        return ['window' => $this->window, 'since' => $this->range?->since, 'until' => $this->range?->until];
    }
}
