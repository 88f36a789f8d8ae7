<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Contracts\View\View;

/** All that a page of one list shows. */
final readonly class Table
{
    /**
     * @param list<array<string, string|View>> $rows Cells by header. A string stays text, and a view is a shared part.
     * @param list<string> $numbers The headers of the last columns, which are set to the right.
     * @param ?string $next What to give as `before` for older rows.
     */
    public function __construct(
        public string $heading,
        public string $remark,
        public string $whenEmpty,
        public array $rows,
        public array $numbers = [],
        public ?string $next = null,
    ) {}
}
