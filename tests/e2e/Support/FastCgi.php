<?php

declare(strict_types=1);

namespace Tests\Support;

use RuntimeException;

/** Enough FastCGI to ask for a page. */
final class FastCgi
{
    private const BEGIN_REQUEST = 1;

    private const PARAMS = 4;

    private const STDIN = 5;

    private const STDOUT = 6;

    private const RESPONDER = 1;

    /** The body of the answer. */
    public static function get(string $socket, string $script, array $variables = []): string
    {
        $params = '';
        foreach (['REQUEST_METHOD' => 'GET', 'SCRIPT_FILENAME' => $script, ...$variables] as $name => $value) {
            $params .= pack('NN', strlen($name) | (1 << 31), strlen($value) | (1 << 31)) . $name . $value;
        }

        $stream = stream_socket_client("unix://{$socket}");
        fwrite($stream, implode('', [
            self::record(self::BEGIN_REQUEST, pack('nx6', self::RESPONDER)),
            self::record(self::PARAMS, $params),
            self::record(self::PARAMS, ''),
            self::record(self::STDIN, ''),
        ]));

        $answer = '';
        for ($records = stream_get_contents($stream); $records !== '';) {
            $head = unpack('x/Ctype/x2/nlength/Cpadding', $records);
            $answer .= $head['type'] === self::STDOUT ? substr($records, 8, $head['length']) : '';
            $records = substr($records, 8 + $head['length'] + $head['padding']);
        }

        return explode("\r\n\r\n", $answer, 2)[1] ?? throw new RuntimeException("No answer for {$script}.");
    }

    private static function record(int $type, string $content): string
    {
        return pack('CCnnx2', 1, $type, 1, strlen($content)) . $content;
    }
}
