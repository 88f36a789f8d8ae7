<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

/** The part of a long list that the address asks for. */
final class Paging
{
    /** @var list<mixed> */
    public readonly array $rows;

    public readonly int $total;

    public readonly int $page;

    public readonly int $pages;

    /** How many rows come before this page. */
    public readonly int $offset;

    /**
     * @param array<array-key, mixed> $rows
     * @param string $parameter Each list of a page has its own.
     */
    public function __construct(
        array $rows,
        int $perPage,
        Address $address,
        public readonly string $parameter = 'page',
    ) {
        $this->total = count($rows);
        $this->pages = max(1, (int) ceil($this->total / $perPage));
        $this->page = max(1, min($this->pages, (int) $address->get($parameter)));
        $this->offset = ($this->page - 1) * $perPage;
        $this->rows = array_values(array_slice($rows, $this->offset, $perPage));
    }

    /** @return array<string, mixed> The rows under `$name`, and where they stand in the whole list. */
    public function json(string $name): array
    {
        return [$name => $this->rows, 'total' => $this->total, 'page' => $this->page, 'pages' => $this->pages];
    }
}
