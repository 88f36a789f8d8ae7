<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Http\Request;
use Illuminate\Http\Response;

/** Serves the package's own files, under names with no extension: web servers often keep `*.css` from PHP. */
final class Assets
{
    private const FILES = [
        'style' => ['text/css', ['base.css', 'panels.css', 'findings.css', 'tables.css', 'charts.css', 'flame.css']],
        'script' => [
            'text/javascript',
            ['theme.js', 'tab.js', 'morph.js', 'refresh.js', 'navigation.js', 'range.js', 'charts.js', 'zoom.js'],
        ],
        'icon' => ['image/svg+xml', ['icon.svg']],
    ];

    public function __invoke(Request $request): Response
    {
        $name = basename($request->path());
        abort_unless(array_key_exists($name, self::FILES), 404);

        return new Response(self::content($name), headers: [
            'Content-Type' => self::FILES[$name][0] . '; charset=utf-8',
            'Cache-Control' => 'private, max-age=31536000, immutable',
        ]);
    }

    /** @return list<string> */
    public static function paths(): array
    {
        return array_map(static fn(string $name): string => "assets/{$name}", array_keys(self::FILES));
    }

    /** Changes with the content, so that browsers may keep a file for ever. */
    public static function version(string $name): string
    {
        return hash('crc32b', self::content($name));
    }

    private static function content(string $name): string
    {
        return implode("\n", array_map(
            static fn(string $file): string => (string) file_get_contents(
                __DIR__ . "/../../../resources/assets/{$file}",
            ),
            self::FILES[$name][1],
        ));
    }
}
