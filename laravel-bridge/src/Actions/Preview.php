<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

/** What a person is shown before saying yes, the same in a terminal and on a page. */
final readonly class Preview
{
    /**
     * @param list<string> $facts Sentences on what was selected, and on what will happen to it.
     * @param list<string> $headers Of the table of `$rows`.
     * @param list<list<string>> $rows
     * @param list<string> $warnings What is left out, and any risk.
     */
    public function __construct(
        public string $question,
        public array $facts = [],
        public array $headers = [],
        public array $rows = [],
        public array $warnings = [],
    ) {}
}
