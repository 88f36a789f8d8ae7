<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\History;

use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\HistoryRequest;
use QueenMonitor\Native\Unavailable;

/** What the history knows of a tag: that no job has had it, that it is spelled otherwise, or that it may be cut. */
final class TagNotes
{
    /** @return list<string> None if the history cannot be read, which monitoring a tag does not need. */
    public static function of(Reports $reports, string $tag): array
    {
        try {
            return $reports->ask(new HistoryRequest(tag: $tag, limit: 1))->notes;
        } catch (Unavailable) {
            return [];
        }
    }
}
