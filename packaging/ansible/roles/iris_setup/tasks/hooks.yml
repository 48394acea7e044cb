- name: Find this user's home, and that of the user who is meant
  ansible.builtin.shell: printf '%s\n' "$HOME" ~{{ (iris_setup_user or 'root') | quote }}
  when: iris_setup_is_for_a_home
  register: iris_setup_homes
  changed_when: false

# For Hermes, iris_setup_hermes_home has always said whose home is meant, and plays rely on its default.
- name: Refuse to protect root's home unasked
  ansible.builtin.fail:
    msg: >-
      The hooks would go into root's home, and protect no other user.
      Set iris_setup_user to the user who runs the agent, or to root if that is meant.
  when:
    - iris_setup_host != 'hermes' and iris_setup_is_for_a_home and not iris_setup_user
    - iris_setup_homes.stdout_lines[0] == iris_setup_homes.stdout_lines[1]

# An inventory's ansible_become or ansible_become_user outranks this role's keywords.
- name: Refuse to protect another home than the named user's
  ansible.builtin.fail:
    msg: >-
      The hooks would go into {{ iris_setup_homes.stdout_lines[0] }}, which is not the home of {{ iris_setup_user }}.
      Let Ansible become that user, with their HOME: look for ansible_become settings in the inventory.
  when:
    - iris_setup_is_for_a_home and iris_setup_user | length > 0
    - iris_setup_homes.stdout_lines[0] != iris_setup_homes.stdout_lines[1]

- name: Install the hooks
  ansible.builtin.command:
    argv: >-
      {{ iris_setup_command + ['install', '--yes'] + iris_setup_options
         + (['--accept-hooks'] if iris_setup_accept_hooks | bool else [])
         + (['--config=/dev/stdin'] if iris_setup_policy else [])
         + (['--dry-run'] if ansible_check_mode else []) }}
    stdin: "{{ iris_setup_policy }}"
    # Where Ansible starts, this user may not be able to look for a project's settings.
    chdir: "{{ '~' if iris_setup_user else omit }}"
    expand_argument_vars: false
  register: iris_setup_install
  changed_when: (iris_setup_install.stdout | default('{}', true) | from_json).changed | default(false)

- name: Run the doctor
  ansible.builtin.command:
    argv: "{{ iris_setup_command + ['doctor'] + (['--strict'] if iris_setup_strict | bool else []) }}"
    chdir: "{{ '~' if iris_setup_user else omit }}"
    expand_argument_vars: false
  when: not (ansible_check_mode and iris_setup_install is changed)
  changed_when: false
