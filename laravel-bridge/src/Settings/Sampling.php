<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use QueenMonitor\Text\ClassName;

/** Classes of which the history keeps only some successes, as in "App\Jobs\Ping=0,App\Jobs\Sync*=10%". */
final readonly class Sampling
{
    /** @var list<array{class: string, percent: float}> */
    public array $valid;

    /** @var list<array{string, string}> Each entry that is ignored, and what it must be. */
    public array $refused;

    /** @param mixed $setting Text, a list of its entries, or percentages by class. */
    public function __construct(mixed $setting)
    {
        $entries = [];
        foreach (is_array($setting) ? $setting : Settings::split($setting) as $class => $entry) {
            $entries[] = (is_string($class) ? "{$class}=" : '') . Settings::typed($entry);
        }
        [$valid, $refused] = [[], []];
        foreach (array_diff($entries, ['false']) as $entry) {
            $parts = [];
            // A fraction such as 0.1 could mean either of two shares.
            $isValid =
                preg_match('~^([^=:%]+?)\s*(?:(?:=>?|:)\s*(\d+(?:\.\d+)?(?= ?%)|\d+) ?%?)?$~', $entry, $parts) === 1;
            $percent = (float) ($parts[2] ?? 0);
            if ($isValid && $percent <= 100) {
                $valid[] = [
                    'class' => ClassName::typed($parts[1]),
                    'percent' => $percent,
                ];
            } else {
                $refused[] = [$entry, 'a class and the percentage to keep, such as App\Jobs\Ping=10%'];
            }
        }
        [$this->valid, $this->refused] = [$valid, $refused];
    }

    /** @return list<string> */
    public function entries(): array
    {
        return array_map(static fn(array $rule): string => "{$rule['class']}={$rule['percent']}%", $this->valid);
    }
}
