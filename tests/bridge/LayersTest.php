<?php

declare(strict_types=1);

namespace Tests\Bridge;

use PHPUnit\Framework\TestCase;
use Symfony\Component\Finder\Finder;

final class LayersTest extends TestCase
{
    /** Each folder may name only itself and those of an earlier row. */
    private const LAYERS = [
        'Version' => -1,
        'Text' => 0,
        'Settings' => 1,
        'Native' => 2,
        'Wording' => 3,
        'Servers' => 4,
        'Recording' => 5,
        'Sources' => 6,
        'Actions' => 7,
        'Alerts' => 8,
        'Doctor' => 9,
        'Console' => 10,
        'Http' => 10,
    ];

    public function testNoLayerNamesALaterOne(): void
    {
        $files = Finder::create()
            ->files()
            ->in(__DIR__ . '/../../laravel-bridge/src')
            ->depth('> 0');
        $faults = [];
        foreach ($files as $file) {
            $layer = strtok($file->getRelativePath(), '/');
            $this->assertArrayHasKey($layer, self::LAYERS, "{$layer} is no layer.");
            preg_match_all('/QueenMonitor\\\\+(\w+)/', $file->getContents(), $named);
            foreach (array_diff(array_unique($named[1]), [$layer]) as $other) {
                if ((self::LAYERS[$other] ?? PHP_INT_MAX) >= self::LAYERS[$layer]) {
                    $faults[] = "{$file->getRelativePathname()} names {$other}";
                }
            }
        }

        $this->assertSame([], $faults);
    }
}
