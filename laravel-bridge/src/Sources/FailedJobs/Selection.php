<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use QueenMonitor\Native\Unavailable;
use Stringable;

/**
 * The very failures that a preview showed, by their marks. It is kept as runs of neighbours, in a text that fits a
 * form: each run is its distance from the last in base 36, and after a dot how many more follow.
 */
final class Selection implements Stringable
{
    public int $count = 0;

    /** The greatest `failed_at`. A table that has been emptied may give the same ids to later failures. */
    public string $latest = '';

    private string $runs = '';

    private int $last = 0;

    private int $followers = 0;

    /** @throws Unavailable */
    public static function parse(string $text): self
    {
        $selection = new self();
        [$selection->runs, $selection->latest] = explode('~', $text, 2) + ['', ''];
        if (preg_match('/[^0-9a-z,.-]|[0-9a-z]{12}/', $selection->runs) !== 0) {
            throw new Unavailable('invalid', 'That form has been damaged. Load its page again.');
        }
        foreach ($selection->runs() as [$first, $last]) {
            $selection->count += $last - $first + 1;
        }

        return $selection;
    }

    public function add(int $mark, string $failedAt): void
    {
        if ($this->count > 0 && $mark === ($this->last + 1)) {
            $this->followers++;
        } else {
            $this->runs .= $this->ending() . ',' . self::written($mark - $this->last);
            $this->followers = 0;
        }
        [$this->last, $this->latest] = [$mark, max($this->latest, $failedAt)];
        $this->count++;
    }

    /** @return iterable<array{int, int}> The first and the last mark of each. */
    public function runs(): iterable
    {
        $runs = $this->runs . $this->ending();
        for ([$at, $last] = [0, 0]; $at < strlen($runs); $at += 1 + $length) {
            $length = strcspn($runs, ',', $at + 1);
            [$distance, $followers] = explode('.', substr($runs, $at + 1, $length), 2) + ['', '0'];
            $first = $last + intval($distance, 36);

            yield [$first, $last = $first + abs(intval($followers, 36))];
        }
    }

    /** @return iterable<non-empty-list<int>> The marks, in the order in which they were added. */
    public function chunks(int $size): iterable
    {
        $chunk = [];
        foreach ($this->runs() as [$mark, $last]) {
            for (; $mark <= $last; $mark++) {
                $chunk[] = $mark;
                if (count($chunk) === $size) {
                    yield $chunk;
                    $chunk = [];
                }
            }
        }
        if ($chunk !== []) {
            yield $chunk;
        }
    }

    public function bytes(): int
    {
        return strlen($this->runs);
    }

    /** One run that holds all of these, and whatever lies between them. */
    public function span(): self
    {
        [$lowest, $highest] = [PHP_INT_MAX, 0];
        foreach ($this->runs() as [$first, $last]) {
            [$lowest, $highest] = [min($lowest, $first), max($highest, $last)];
        }

        return self::parse(',' . self::written($lowest) . '.' . self::written($highest - $lowest) . "~{$this->latest}");
    }

    public function __toString(): string
    {
        return "{$this->runs}{$this->ending()}~{$this->latest}";
    }

    private function ending(): string
    {
        return $this->followers === 0 ? '' : '.' . self::written($this->followers);
    }

    private static function written(int $number): string
    {
        return ($number < 0 ? '-' : '') . base_convert((string) abs($number), 10, 36);
    }
}
