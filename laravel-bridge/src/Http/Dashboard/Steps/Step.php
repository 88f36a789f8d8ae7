<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Steps;

/** One line of a cure, for a page. Where the dashboard can do what its command does, it has a button in its place. */
final readonly class Step
{
    /** Words that only announce their command, which a button's label says as well. */
    private const LEAD_IN = '/(?:^|(?<=\. ))(?:For (?:the|all|each|its|what|where|a longer)|To (?:see|release|test)|See (?:each|what has)|Look at them|(?:Resume|Close) it)[^.]*:$/';

    private function __construct(
        public string $words,
        /** Empty if it has none, or has a button. */
        public string $command,
        public ?Button $button,
    ) {}

    /** @return list<self> */
    public static function allOf(string $cure, Buttons $buttons): array
    {
        return array_map(
            static fn(string $line): self => self::of($line, $buttons),
            preg_split('/\n/', $cure, flags: PREG_SPLIT_NO_EMPTY) ?: [],
        );
    }

    private static function of(string $line, Buttons $buttons): self
    {
        $at = strpos($line, ': php artisan ') ?: strpos($line, ': kill -');
        if ($at === false) {
            return new self($line, '', null);
        }
        [$words, $command] = [substr($line, 0, $at + 1), substr($line, $at + 2)];
        $button = $buttons->for($command);

        return $button === null
            ? new self($words, $command, null)
            : new self(trim((string) preg_replace(self::LEAD_IN, '', $words)), '', $button);
    }
}
