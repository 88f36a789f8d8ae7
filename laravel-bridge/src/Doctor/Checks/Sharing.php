<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Answers\ApplicationLine;
use QueenMonitor\Settings\ApplicationName;

/** Whose numbers these are, where other applications may use the same store or history. */
final readonly class Sharing implements Check
{
    private const FIRST = 'first';

    public function __construct(
        private ApplicationName $name,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        // A store that cannot be read is another check's finding.
        $listed = $evidence->fleet() === null ? null : $evidence->reports->applications();
        $lines = [...($listed->store ?? []), ...($listed->history ?? [])];
        if ($lines === []) {
            return;
        }
        $others = array_filter($lines, static fn(ApplicationLine $line): bool => !$line->isOwn && !$line->isVacant);
        $first = array_filter($others, static fn(ApplicationLine $line): bool => $line->id === self::FIRST);
        $title = "These are the numbers of {$this->name->inWords()}";
        $detail = $others === []
            ? 'No other application is known to use the same place.'
            : 'They are kept apart from those of ' . self::inWords($others) . '.';

        yield $first === []
            ? new Finding('application', Level::Ok, $title, $detail)
            : new Finding(
                'application',
                Level::Advice,
                $title,
                "{$detail} What was stored before they were told apart is with " . self::inWords($first) . '.',
                "If that is this application's: php artisan queen:applications --take=first. If the two are one "
                . 'application: --join=first. Otherwise nothing needs doing.',
            );
    }

    /** @param array<ApplicationLine> $lines */
    private static function inWords(array $lines): string
    {
        $words =
            static fn(ApplicationLine $line): string => "{$line->name} ({$line->environment}) at {$line->location}";

        return implode(', ', array_unique(array_map($words, $lines)));
    }
}
