<?php

declare(strict_types=1);

namespace Tests\Installation;

use RuntimeException;
use Tests\Support\Process;
use Tests\Support\Testbed;

/** Debian's PHP-FPM with the extension and one child, and enough FastCGI to ask it for a page. */
final class Fpm
{
    private const BEGIN_REQUEST = 1;

    private const PARAMS = 4;

    private const STDIN = 5;

    private const STDOUT = 6;

    private const RESPONDER = 1;

    public readonly Process $master;

    private string $folder;

    public function __construct()
    {
        $build = Process::run([Testbed::root() . '/bin/build'], env: ['PHP_VERSION_WANTED' => '8.2'], seconds: 3600);
        $this->folder = Testbed::folder();
        // A copy, so that a reload finds the same build.
        copy(trim($build->succeeded()->output()), "{$this->folder}/queen_monitor.so");
        file_put_contents("{$this->folder}/fpm.conf", <<<INI
            error_log = {$this->folder}/fpm.log
            process_control_timeout = 60
            [www]
            listen = {$this->folder}/socket
            pm = static
            pm.max_children = 1
            catch_workers_output = yes
            INI);
        $this->master = new Process([
            '/usr/sbin/php-fpm8.2',
            '--nodaemonize',
            '--allow-to-run-as-root',
            '-y',
            "{$this->folder}/fpm.conf",
        ], env: (new Php('8.2'))->loading("{$this->folder}/queen_monitor.so"));
    }

    public function log(): string
    {
        return is_file("{$this->folder}/fpm.log") ? file_get_contents("{$this->folder}/fpm.log") : '';
    }

    /** The body of the answer. */
    public function get(string $script, array $query): string
    {
        $variables = [
            'REQUEST_METHOD' => 'GET',
            'SCRIPT_FILENAME' => $script,
            'QUERY_STRING' => http_build_query($query),
        ];
        $params = '';
        foreach ($variables as $name => $value) {
            $params .= pack('NN', strlen($name) | (1 << 31), strlen($value) | (1 << 31)) . $name . $value;
        }

        $socket = stream_socket_client("unix://{$this->folder}/socket");
        fwrite($socket, implode('', [
            self::record(self::BEGIN_REQUEST, pack('nx6', self::RESPONDER)),
            self::record(self::PARAMS, $params),
            self::record(self::PARAMS, ''),
            self::record(self::STDIN, ''),
        ]));

        $answer = '';
        for ($records = stream_get_contents($socket); $records !== '';) {
            $head = unpack('x/Ctype/x2/nlength/Cpadding', $records);
            $answer .= $head['type'] === self::STDOUT ? substr($records, 8, $head['length']) : '';
            $records = substr($records, 8 + $head['length'] + $head['padding']);
        }

        return explode("\r\n\r\n", $answer, 2)[1] ?? throw new RuntimeException("No answer.\n{$this->log()}");
    }

    private static function record(int $type, string $content): string
    {
        return pack('CCnnx2', 1, $type, 1, strlen($content)) . $content;
    }
}
