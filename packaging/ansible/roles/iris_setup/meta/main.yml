galaxy_info:
  author: The iris-setup contributors
  description: Installs the iris-setup security hooks and fails unless its doctor is healthy
  license: MIT
  min_ansible_version: "2.19"
